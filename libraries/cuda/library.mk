# The tree's cuda/ folder. Its headers and exports are HIP's, renamed by names.sed. The files of
# headers/ and the C++ here hold only what differs.
CUDA = source/cuda
RENAMING = $(addprefix $(CUDA)/,before.sed names.sed after.sed rename make-headers make-exports)
CUDA_HEADERS = $(shell find $(CUDA)/headers -type f)

# renamed FOLDER HEADERS [SED]
renamed = $(CUDA)/make-headers out/cuda/include '$3' $1 $2

# stand_ins HEADER FILES: headers that only include that one.
stand_ins = for name in $2; do echo '$(HASH)include <$1>' >out/cuda/include/$$name; done
HASH := \#
PARTS_OF_THE_RUNTIME = common_functions cuda_device_runtime_api cuda_profiler_api cuda_surface_types \
  cuda_texture_types device_atomic_functions device_functions device_launch_parameters math_functions \
  texture_fetch_functions $(foreach sm,20 30 32 35 61,sm_$(sm)_intrinsics) $(foreach sm,20 32 60,sm_$(sm)_atomic_functions)
PARTS_OF_THE_STANDARD = array cfloat climits cmath cstddef cstdint functional limits tuple type_traits utility

# Those of ROCm 7 have the most of CUDA's runtime API.
HIP_HEADERS = $(filter-out $(addprefix hip/,amd_detail hip_version.h hip_deprecated.h hip_ext.h \
  hip_gl_interop.h hip_hcc.h hip_profile.h),$(patsubst tree/include/%,%,$(wildcard tree/include/hip/*)))
objects/cuda/headers: $(RENAMING) $(CUDA_HEADERS) $(shell find tree/include/hip source/*/include -type f)
	@rm -rf out/cuda/include/rosehip
	$(call renamed,tree/include,$(HIP_HEADERS))
	$(call renamed,tree/rocm-7/include,hip/hip_version.h)
	$(call renamed,source/blas/include,rocblas/internal/rosehip-routines.h rocblas/internal/rosehip-words.h)
	$(call renamed,source/fft/include,hipfft)
	$(call renamed,source/sparse/include,hipsparse)
	$(call renamed,source/wmma/include,rocwmma)
	cp -R $(CUDA)/headers/. out/cuda/include
	$(call stand_ins,cuda_runtime.h,$(PARTS_OF_THE_RUNTIME:=.h))
	$(call stand_ins,vector_types.h,vector_functions.h host_defines.h device_types.h)
	$(call stand_ins,driver_types.h,builtin_types.h driver_functions.h)
	$(call stand_ins,cublas_v2.h,cublas_api.h)
	$(call stand_ins,cusparse.h,cusparse_v2.h)
	$(call stand_ins,nvtx3/nvToolsExt.h,nvToolsExt.h)
	$(call stand_ins,cuda_pipeline.h,cuda_pipeline_primitives.h)
	@mkdir -p out/cuda/include/cuda/std
	$(call stand_ins,rosehip/cxx/standard.h,$(PARTS_OF_THE_STANDARD:%=cuda/std/%))
	$(call stand_ins,rosehip/cxx/atomic.h,cuda/atomic cuda/std/atomic)
	$(call stand_ins,rosehip/cxx/barrier.h,cuda/barrier cuda/std/barrier)
	$(call stand_ins,rosehip/cxx/pipeline.h,cuda/pipeline)
	@mkdir -p $(@D) && touch $@

# amd_renamed LIBRARY FOLDER: one of AMD's header libraries, if the build has it.
define amd_renamed_rules
all: objects/cuda/$1
objects/cuda/$1: amd/$1/installed $(RENAMING)
	$(call renamed,out/include,$2,s%<hip/(hip_runtime|amd_detail/[a-z_]+)\.h>%<rosehip/rocm.h>%)
	@mkdir -p $$(@D) && touch $$@
endef
amd_renamed = $(if $(and $(filter $3,$(LIBRARIES)),$(call has_amd_sources,$3)),$(eval $(call amd_renamed_rules,$1,$2)))
$(call amd_renamed,rocprim,rocprim,primitives)
$(call amd_renamed,hipcub,hipcub,primitives)
$(call amd_renamed,rocthrust,thrust,primitives)
$(call amd_renamed,rocrand,rocrand,rand)
$(call amd_renamed,hiprand,hiprand,rand)

objects/cuda/%.cpp.o: $(CUDA)/%.cpp objects/cuda/headers
	$(HIPCC) $(FLAGS) -nogpuinc -isystem out/cuda/include -x c++ -c $< -o $@

objects/cuda/%-exports.o: objects/cuda/%.names $(RENAMING)
	$(CUDA)/make-exports '$(OURS)' '$(THEIRS)' <$< | $(HIPCC) -O1 -fPIC -fno-plt -x c -c - -o $@

# cuda_link NAME TARGET: a file of lib64.
define cuda_link_rules
all: out/cuda/lib64/$1
out/cuda/lib64/$1:
	@mkdir -p $$(@D)
	ln -sfn $2 $$@
endef
cuda_link = $(eval $(call cuda_link_rules,$1,$2))

# A static library is a linker script that names the shared one.
out/cuda/lib64/%.a:
	@mkdir -p $(@D)
	printf '$(if $(SHARED),INPUT(-l$(SHARED)),!<arch>)\n' >$@

# cuda_library NAME SOURCES INPUTS NEEDED [ALIASES]. No file has a soname of NVIDIA's, so no search for
# NVIDIA's libraries finds ours. lib64 has links to all that it needs, for LD_LIBRARY_PATH.
define cuda_library_rules
$(call library,librosehip-$1.so.1,$(2:%=objects/cuda/%.cpp.o) objects/cuda/$1-exports.o $3)
out/lib/librosehip-$1.so.1: private EXPORTS = $(CUDA)/exports.map
$(foreach name,librosehip-$1.so.1 $4,$(call cuda_link,$(name),../../lib/$(name)))
$(foreach name,$1 $5,$(call cuda_link,lib$(name).so,librosehip-$1.so.1))
all: $(patsubst %,out/cuda/lib64/lib%_static.a,$1 $5)
$(patsubst %,out/cuda/lib64/lib%_static.a,$1 $5): SHARED = $1
endef
cuda_library = $(eval $(call cuda_library_rules,$1,$2,$3,$4,$5))

# names_of FILE: the functions that a library of HIP's defines.
names_of = mkdir -p $(@D) && nm -D --defined-only --format=just-symbols $1 | sed -n 's/@.*//; /^hip/p' >$@

# The plain forms of two of these have an older struct.
objects/cuda/cudart.names: built/libamdhip64.so.7 built/libhiprtc.so.7
	@mkdir -p $(@D)
	nm -D --defined-only --format=just-symbols $^ | sed -nE 's/@.*//; /^(__)?hip[^_]/p' | \
	  grep -vxE 'hip(GetDeviceProperties|ChooseDevice)(R0000)?' >$@
objects/cuda/cudart-exports.o: THEIRS = __rosehip7_
$(call cuda_library,cudart,device errors graph driver nvrtc,,librosehip.so.0 nvrtc opencl,cuda nvrtc nvToolsExt)
$(call cuda_link,stubs/libcuda.so,../libcuda.so)
all: out/cuda/lib64/libcudadevrt.a out/cuda/lib64/libculibos.a

# hipBLAS's two sonames give some names different meanings, so this has a private copy of one.
ifneq ($(filter blas,$(LIBRARIES)),)
objects/cuda/cublas.names: out/lib/libhipblas.so.3
	$(call names_of,$<)
objects/cuda/cublas-exports.o: OURS = __hip_
$(call cuda_library,cublas,blas blas_lt,objects/blas/api/hipblas.cpp.o objects/blas/api/hipblas_3.cpp.o \
  out/lib/librosehip-blas.so out/lib/librosehip-cudart.so.1,librosehip-blas.so,cublasLt)
endif

ifneq ($(filter fft,$(LIBRARIES)),)
objects/cuda/cufft.names: out/lib/libhipfft.so.0
	$(call names_of,$<)
objects/cuda/cufft-exports.o: OURS = __hip_
$(call cuda_library,cufft,fft,out/lib/libhipfft.so.0,libhipfft.so.0)
endif

ifneq ($(filter sparse,$(LIBRARIES)),)
objects/cuda/cusparse.names: out/lib/libhipsparse.so.4
	$(call names_of,$<)
$(call cuda_library,cusparse,,out/lib/libhipsparse.so.4,libhipsparse.so.4)
endif

ifneq ($(and $(filter rand,$(LIBRARIES)),$(call has_amd_sources,rand)),)
objects/cuda/curand.names: out/lib/libhiprand.so.1
	$(call names_of,$<)
objects/cuda/rand.cpp.o: objects/cuda/rocrand objects/cuda/hiprand
$(call cuda_library,curand,rand,out/lib/libhiprand.so.1,libhiprand.so.1 librocrand.so.1)
endif
