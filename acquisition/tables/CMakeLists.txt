target_sources(slipfit_acquisition PRIVATE read_table.cpp text.cpp text_file.cpp)
