# Each target is a script of the same name. Settings come from make's command line alone, and reach
# the scripts through the environment, so that a path may hold any character.
PROFILE = release
SETTINGS = PROFILE SRC ARGS PREFIX ONLY ON STEPS
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(if $$(filter command% file,$$(origin $(name))),$$(value $(name)))))
export $(SETTINGS)

SCRIPTS = stage run test suite bench fuzz kit install level-zero-env dist

.NOTPARALLEL:
.PHONY: help $(SCRIPTS)

help:
	@echo 'make run [SRC=file.hip] [ARGS=...]  build and run a HIP program on the best device'
	@echo 'make test [STEPS=...]               set up the CPU drivers and run every check'
	@echo 'make suite [ONLY=...] [ON=...]      run some HIP tests on some drivers'
	@echo 'make bench [ONLY=...] [ON=...]      run the benchmarks'
	@echo 'make fuzz [ONLY=...] [ARGS=...]     fuzz the readers of code objects and arguments'
	@echo 'make install PREFIX=folder          install hipcc, the headers and the runtime'
	@echo 'make dist                           pack that tree as a tarball in target/dist'
	@echo 'make stage                          build that tree in target/stage'
	@echo 'make kit                            build kit/: tests for a machine with only a driver'
	@echo 'make level-zero-env                 print the exports that select the Level Zero test driver'
	@echo 'PROFILE=dev builds faster, and runs slower.'

$(SCRIPTS):
	@scripts/$@ $(if $(filter stage,$@),product)
