"""All the apps at one desk, for a page in a browser: the games that are kept, and a sitting with each."""
