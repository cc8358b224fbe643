# A user's project. With NPCSIM_URL it fetches the library from that git repository; otherwise it finds an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(NPCSIM_URL)
  include(FetchContent)
  FetchContent_Declare(npcsim GIT_REPOSITORY ${NPCSIM_URL} GIT_TAG ${NPCSIM_TAG})
  FetchContent_MakeAvailable(npcsim)
else()
  find_package(npcsim 1.0 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE npcsim::npcsim)
