project = "Runbooks"
html_static_path = ["_static"]
html_js_files = ["plansift-embed.js"]
