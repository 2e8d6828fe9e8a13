cmake_minimum_required(VERSION 3.22)
project(assay VERSION 0.1.0 LANGUAGES CXX)

option(ASSAY_BUILD_TESTS "Build the tests and the benchmark driver" OFF)
option(ASSAY_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(cmake/Dependencies.cmake)

# A fused multiply-add rounds once, not twice, so results would depend on the CPU.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off)
# GCC 12 sees overlaps in std::string that are not there (GCC bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
if(ASSAY_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# One static library a folder of src/assay. docs/architecture.md has the layers.
function(assay_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/assay/${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_library(assay_${name} STATIC ${sources})
  list(TRANSFORM arg_USES PREPEND assay_)
  target_include_directories(assay_${name} PUBLIC src)
  target_link_libraries(assay_${name} PUBLIC ${arg_USES} fmt::fmt PRIVATE ${arg_LINKS})
  # Highway compiles a kernel file once a target by including it again, so it stands alone.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  set_property(GLOBAL APPEND PROPERTY ASSAY_MODULES ${name})
endfunction()

assay_module(base LINKS TBB::tbb OpenSSL::Crypto hwy::hwy hwy::hwy_contrib)
assay_module(table USES base LINKS assay::arrow)
assay_module(stats USES base)
assay_module(finding USES base)
assay_module(contract USES table finding LINKS yaml-cpp)
assay_module(learn USES table stats LINKS hwy::hwy)
assay_module(scan USES contract stats LINKS PkgConfig::re2)
assay_module(leakage USES contract learn)
assay_module(render USES finding LINKS nlohmann_json::nlohmann_json)
assay_module(api USES leakage render)

if(ASSAY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
