"""The names of the cookies that Trestle keeps in a browser."""

TOKEN_COOKIE = "trestle_token"
OWNER_COOKIE = "trestle_owner"
THEME_COOKIE = "trestle_theme"
