"""Railroad Ink as SVG. It needs no Flask, stylesheet or ids, so it can be pasted anywhere.

A cell, a die's face and a symbol are each 100 units square.
"""
