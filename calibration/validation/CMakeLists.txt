target_sources(slipfit_calibration PRIVATE
  checks.cpp launch_findings.cpp model_selection.cpp uneven_friction.cpp validation.cpp)
