"""Replaying the pruning tree of a best-subset or BIC certificate."""

from collections.abc import Sequence

from flint import fmpq

from certify.kernel.errors import Rejected
from certify.kernel.optimality.branches import Branch, Selection
from certify.kernel.optimality.loss import Sparse


def check_tree(problem: Selection, tree: Sequence[object], lower: fmpq, only: Sparse | None) -> None:
    """Check that no feasible vector is below `lower`, and if `only` is given that no other one reaches it.

    The tree is in preorder. A column splits a branch into the part that uses it and the part that does not,
    so the leaves cover every support. A word names the bound that settles a leaf.
    """
    pending = [Branch(problem, (), tuple(range(problem.loss.d)))]
    for position, step in enumerate(tree):
        if not pending:
            raise Rejected(f"step {position} comes after the last leaf")
        branch = pending.pop()
        if type(step) is int and step in branch.free:
            pending += reversed(branch.split(step))
        elif step not in ("size", "drop", "exact", "list"):
            raise Rejected(f"step {position} is neither a free column nor a kind of leaf")
        elif not _settles(branch, step, lower, only):
            failure = "a better fit" if only is None else "another fit that is as good"
            raise Rejected(f'the "{step}" leaf at step {position} does not rule out {failure}')
    if pending:
        raise Rejected("it ends before every branch has a leaf")


def _settles(branch: Branch, leaf: object, lower: fmpq, only: Sparse | None) -> bool:
    problem = branch.problem

    def enough(bound: fmpq) -> bool:
        return bound >= lower if only is None else bound > lower

    def only_ties_itself(bound: fmpq, theta: Sparse, columns: Sequence[int]) -> bool:
        """A vector on these columns that reached the bound would be their one least-squares fit."""
        return bound == lower and theta == only and problem.independent(columns)

    if leaf == "size":
        return enough(branch.size_bound())
    if leaf == "drop":
        return enough(branch.drop_bound())
    if leaf == "exact":
        bound, theta = branch.exact_bound()
        return enough(bound) or only_ties_itself(bound, theta, branch.columns)
    # A minimiser on dependent columns gives one on fewer, independent ones. With a penalty that would be
    # better still; without, it differs from a fit that uses all k columns, and is found in its place.
    dependent_too = only is not None and not problem.penalty and len(only) < problem.k
    for support in branch.rivals(lower, dependent_too=dependent_too):
        least, theta = problem.regress(support)
        bound = least + problem.penalty * len(support)
        if not (enough(bound) or only_ties_itself(bound, theta, support)):
            return False
    return True
