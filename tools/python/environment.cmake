# For pip, which activates no environment: take the compiler and the libraries of the one that its Python lives in, and
# before that one's LibTorch, the PyTorch that the package will run beside.
function(editgauge_ask_python variable expression)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys, sysconfig; print(${expression})"
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} ${answer} PARENT_SCOPE)
endfunction()

editgauge_ask_python(python_home "sys.base_prefix")
editgauge_ask_python(python_packages "sysconfig.get_path('platlib')")

# conda's PyTorch only links to the environment's LibTorch.
if(NOT Torch_DIR AND EXISTS ${python_packages}/torch/share/cmake/Torch)
  file(REAL_PATH ${python_packages}/torch/share/cmake/Torch Torch_DIR)
endif()
if(EXISTS ${python_home}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${python_home})
  # scikit-build-core sets CXX to Python's own bare "g++" if the user has not.
  if(NOT CMAKE_CXX_COMPILER AND "$ENV{CXX}" MATCHES "^(g\\+\\+)?$" AND EXISTS ${python_home}/bin/g++)
    set(CMAKE_CXX_COMPILER ${python_home}/bin/g++)
  endif()
endif()
