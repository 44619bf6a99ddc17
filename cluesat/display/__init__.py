"""This package draws the plain data that the apps and the experiments return, and computes no advice of its own.

`text`, `advice`, `practice`, `review` and `comparison` hold the wording that every screen shares. `terminal`, `grid`
and `screens` draw it with rich. `html`, `board` and `web` draw it as markup for the scripts in `assets`, which
`widgets` shows in Jupyter. `documents` and `plots` report experiments.
"""
