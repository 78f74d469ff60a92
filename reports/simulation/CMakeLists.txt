target_sources(slipfit_reports PRIVATE
  basin_grid.cpp basin_picture.cpp basins.cpp cases.cpp fit_model.cpp model_values.cpp
  motion_charts.cpp simulate.cpp)
