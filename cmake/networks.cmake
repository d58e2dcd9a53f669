# The networks' kernels, for each instruction set, and the weights that go into the library.
set(fused -ffp-contract=fast)
set_source_files_properties(src/nn/cpu/baseline.c PROPERTIES COMPILE_OPTIONS "${fused}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/nn/cpu/avx2.c PROPERTIES COMPILE_OPTIONS "${fused};-mavx2;-mfma")
  set_source_files_properties(src/nn/cpu/avx512.c PROPERTIES
    COMPILE_OPTIONS "${fused};-mavx512dq;-mavx512vl;-mfma")
  set_source_files_properties(src/nn/cpu/bfloat16.c PROPERTIES
    COMPILE_OPTIONS "${fused};-mavx512dq;-mavx512vl;-mavx512bf16")
endif()

# The assembler reads the files, which link-time optimisation would put off until the link.
set(models ${PROJECT_SOURCE_DIR}/models)
file(GLOB shipped_weights CONFIGURE_DEPENDS ${models}/*.safetensors)
set(each_model "")
foreach(file ${shipped_weights})
  get_filename_component(name ${file} NAME_WE)
  string(APPEND each_model "MODEL(${name})")
endforeach()
set_source_files_properties(src/policy/shipped.c PROPERTIES
  COMPILE_OPTIONS "-fno-lto;-DWF_EACH_MODEL=${each_model}"
  COMPILE_DEFINITIONS "WF_MODELS=\"${models}\""
  OBJECT_DEPENDS "${shipped_weights}")
