"""One planner from hypotheses to values, for the trials, the refuter, the instance of a proof and the strategies."""
