"""Follows the build by weight: a search for the likeliest story of what hands did."""
