"""The games that come with Trestle. Each is a plug-in, and nothing else imports it."""
