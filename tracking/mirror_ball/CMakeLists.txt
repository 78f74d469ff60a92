target_sources(slipfit_tracking PRIVATE
  align_shots.cpp
  ball_parts.cpp
  ball_view.cpp
  follow.cpp
  locate_ball.cpp
  measure_ball.cpp
  mirror_flow.cpp
  outline_fit.cpp
  outline_search.cpp
  pattern.cpp
  rest_position.cpp
  shots.cpp
  travel_check.cpp)
