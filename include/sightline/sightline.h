/* libsightline: decode Arm CoreSight trace. This is the only header a program includes.
 *
 * The library has no global state, and never prints or exits. A handle is used by one thread at a
 * time; different handles are independent. A function that can fail returns false or NULL and
 * fills in the sl_error it was given. Each _close() and _free() takes NULL, and each _at() counts
 * from 0 and gives NULL past the last. A list in a struct is a pointer and then a count.
 *
 * Later versions may add values at the end of any enumeration, and fields at the end of a struct
 * that says "May grow", or that starts with its `size`. Set that to the struct's sizeof, and the
 * fields that you do not use to zero. Every other struct is fixed. */
#ifndef SIGHTLINE_SIGHTLINE_H
#define SIGHTLINE_SIGHTLINE_H

#include <sightline/base.h>
#include <sightline/bus.h>
#include <sightline/coverage.h>
#include <sightline/diff.h>
#include <sightline/doctor.h>
#include <sightline/event.h>
#include <sightline/history.h>
#include <sightline/latency.h>
#include <sightline/output.h>
#include <sightline/platform.h>
#include <sightline/pmu.h>
#include <sightline/profile.h>
#include <sightline/record.h>
#include <sightline/report.h>
#include <sightline/setup.h>
#include <sightline/stress.h>
#include <sightline/target.h>
#include <sightline/trace.h>

#endif
