"""These scripts take the figures in the docs, and fit EXPERT's numbers. Their folders mirror the package.

Run one as a module, from the root of the checkout: python -m benchmarks.deduction.backbone
"""
