project = "Flame graphs in Sphinx"

# This is all that perfold needs.
html_static_path = ["_static"]
html_js_files = [("perfold-graph.js", {"defer": "defer"})]

# Not for perfold: the default of 360 pixels is wider than a phone has room for.
html_theme_options = {"body_min_width": 0}
