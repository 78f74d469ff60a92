target_sources(slipfit_reports PRIVATE
  run.cpp
  run_files.cpp
  summary.cpp
  answers/answers_json.cpp
  answers/comparison.cpp
  answers/plan_summary.cpp
  files/launch_tables.cpp
  files/results_json.cpp
  files/stored_result.cpp
  report/all_launches.cpp
  report/budget.cpp
  report/checks.cpp
  report/first_screen.cpp
  report/frames.cpp
  report/launch_figures.cpp
  report/launch_viewer.cpp
  report/provenance.cpp
  report/report.cpp
  words/budget_words.cpp
  words/finding_phrases.cpp
  words/finding_words.cpp
  words/result_words.cpp
  words/verdict_words.cpp)
slipfit_embed(slipfit_reports report/report.css report_css)
slipfit_embed(slipfit_reports report/report.js report_js)
