project = "Flame graphs in Sphinx"

# This is all that perfold needs.
html_static_path = ["_static"]
html_js_files = [("perfold-graph.js", {"defer": "defer"})]
