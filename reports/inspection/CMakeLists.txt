target_sources(slipfit_reports PRIVATE led_table.cpp probe_text.cpp track_table.cpp)
