#include "support.h"

#include <stdio.h>

static int failure_count = 0;

void expect(int holds, const char* condition, int line) {
  if (holds) return;
  ++failure_count;
  printf("line %d: %s is false (last error: %s)\n", line, condition, basalt_last_error());
}

int failures(void) { return failure_count; }

void* allocate(basalt_queue queue, int64_t size) {
  void* memory = nullptr;
  EXPECT(basalt_allocate(queue, size, &memory) == BASALT_SUCCESS);
  return memory;
}

void copy(basalt_queue queue, const void* from, void* to, int64_t size) {
  EXPECT(basalt_copy(queue, from, to, size) == BASALT_SUCCESS);
  EXPECT(basalt_queue_sync(queue) == BASALT_SUCCESS);
}
