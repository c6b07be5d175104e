"""What authors of theorem modules import, and the audit of a suite of such modules."""
