target_sources(slipfit_reports PRIVATE
  plot.cpp
  run.cpp
  run_files.cpp
  summary.cpp
  charts/axis.cpp
  charts/series.cpp
  charts/svg.cpp
  files/launch_tables.cpp
  files/results_json.cpp
  page/page.cpp
  text/numbers.cpp
  text/safe_text.cpp
  text/terminal.cpp
  words/budget_words.cpp
  words/finding_phrases.cpp
  words/finding_words.cpp
  words/result_words.cpp
  words/verdict_words.cpp)
slipfit_embed(slipfit_reports page/page.css page_css)
