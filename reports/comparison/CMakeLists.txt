target_sources(slipfit_reports PRIVATE comparison.cpp comparison_json.cpp)
