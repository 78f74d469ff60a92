target_sources(slipfit_reports PRIVATE comparison_json.cpp results_json.cpp stored_result.cpp)
