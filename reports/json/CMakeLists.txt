target_sources(slipfit_reports PRIVATE results_json.cpp stored_result.cpp)
