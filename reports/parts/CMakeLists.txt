# What every page and summary is made of.
target_sources(slipfit_reports PRIVATE
  charts/axis.cpp
  charts/bar_chart.cpp
  charts/plot.cpp
  charts/series.cpp
  charts/svg.cpp
  page/page.cpp
  text/numbers.cpp
  text/safe_text.cpp
  text/terminal.cpp)
slipfit_embed(slipfit_reports page/page.css page_css)
