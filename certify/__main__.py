import os
import sys

if __name__ == "__main__":
    # `python -m` looks in the working directory first. It stays on the path only as the home of this package.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
        sys.path += [os.getcwd()] * (os.path.dirname(os.path.dirname(__file__)) == os.getcwd())
    from certify.cli import main

    main()
