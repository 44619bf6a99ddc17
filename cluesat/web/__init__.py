"""This package brings the app to a browser.

`server` serves it from the user's computer, `access` and `sharing` say to whom, and `site` builds it as a static site
that runs Python in the browser. Both pass each request to `bridge`.
"""
