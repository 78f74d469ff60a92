target_sources(slipfit_acquisition PRIVATE
  capture_rate.cpp
  decoder.cpp
  demuxer.cpp
  encoding.cpp
  file_packets.cpp
  frame_converter.cpp
  frame_numbers.cpp
  image_folder.cpp
  media_probe.cpp
  mp4_boxes.cpp
  packet_list.cpp
  picture_format.cpp
  stream_reader.cpp
  time_grid.cpp
  video_frame.cpp
  video_log.cpp
  video_source.cpp)
