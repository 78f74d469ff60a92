target_sources(slipfit_acquisition PRIVATE
  rig_file.cpp rig_keys.cpp rig_value.cpp suggestion.cpp toml_value.cpp)
