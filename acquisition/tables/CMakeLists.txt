target_sources(slipfit_acquisition PRIVATE launch_words.cpp read_table.cpp text.cpp text_file.cpp)
