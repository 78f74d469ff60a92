target_sources(slipfit_reports PRIVATE rig_draft.cpp setup_page.cpp)
slipfit_embed(slipfit_reports setup.css setup_css)
slipfit_embed(slipfit_reports setup.html setup_html)
slipfit_embed(slipfit_reports setup.js setup_js)
