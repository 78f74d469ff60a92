target_sources(slipfit_reports PRIVATE
  basin_picture.cpp basin_report.cpp model_values.cpp motion_charts.cpp motion_report.cpp
  sweep_report.cpp)
