#include "core/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* since Linux 6.1 */
#endif

/* From this size on, glibc gives a block a mapping of its own. */
enum { LARGE_BLOCK = 32 << 20 };

void prefer_huge_pages(void *block, size_t size) {
    if (size < LARGE_BLOCK)
        return;
    /* The advice covers the whole mapping, since realloc would have to copy one that it split. */
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - before, before + size, MADV_HUGEPAGE);
}

void *reserve_pages(size_t size) {
    void *pages = mmap(NULL, max_u64(size, 1), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    prefer_huge_pages(pages, size);
    return pages;
}

void release_pages(void *pages, size_t size) {
    if (pages)
        munmap(pages, max_u64(size, 1));
}

void make_huge_page(void *place) {
    *(volatile char *)place = 0; /* there must be a page to grow */
    madvise(place, HUGE_PAGE, MADV_COLLAPSE);
}
