#include "support/failing_new.h"

#include <cstdlib>
#include <new>

long allocations_left = -1;

void *operator new(std::size_t size) {
    void *memory = allocations_left-- == 0 ? nullptr : std::malloc(size ? size : 1);
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

void *operator new[](std::size_t size) {
    return operator new(size);
}

/* Every form is replaced, or a sanitizer's own would be handed memory from malloc. */
void operator delete(void *memory) noexcept {
    std::free(memory);
}

void operator delete[](void *memory) noexcept {
    std::free(memory);
}

void operator delete(void *memory, std::size_t) noexcept {
    std::free(memory);
}

void operator delete[](void *memory, std::size_t) noexcept {
    std::free(memory);
}
