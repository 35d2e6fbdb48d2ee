#pragma once

#include <basalt/basalt.h>

/* Counts and prints a condition that is false. */
void expect(int holds, const char* condition, int line);
#define EXPECT(condition) expect(condition, #condition, __LINE__)
int failures(void);

void* allocate(basalt_queue queue, int64_t size);
/* Complete on return. */
void copy(basalt_queue queue, const void* from, void* to, int64_t size);

/* Arguments of a call that is to spoil its `bad`-th one. */
#define LETTER(position, good) (bad == (position) ? '?' : (good))
#define SIZE(position, good) (bad == (position) ? -1 : (good))
#define STRIDE(position, good) (bad == (position) ? 0 : (good))
#define POINTER(position, good) (bad == (position) ? nullptr : (good))

void test_blas(basalt_queue queue);
void test_dense(basalt_queue queue);
void test_structured(basalt_queue queue);
void test_tuning(basalt_queue queue);
