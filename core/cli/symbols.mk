# Looking up symbols needs elfutils' libdw. It is used if it is installed; LIBDW=no leaves it out.
LIBDW ?= no

ifeq ($(LIBDW),yes)
SYMBOLS_SOURCES := $(filter-out %/without_libdw.c,$(wildcard core/cli/symbols/*.c))
SYMBOLS_CFLAGS := $(shell pkg-config --cflags libdw)
SYMBOLS_LIBS := $(shell pkg-config --libs libdw libelf)
else
SYMBOLS_SOURCES := core/cli/symbols/without_libdw.c
endif
