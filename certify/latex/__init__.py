"""Translating LaTeX to the notation. Nothing here is trusted: the translation is shown, and the kernel judges that."""


def is_latex(line: str) -> bool:
    return "\\" in line or line.strip().startswith("$")
