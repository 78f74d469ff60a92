target_sources(slipfit_calibration PRIVATE
  checks.cpp launch_findings.cpp model_selection.cpp validation.cpp)
