target_sources(slipfit_reports PRIVATE csv.cpp launch_csv.cpp launch_tables.cpp)
