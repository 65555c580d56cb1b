/* The walks tell an observer what they do. A file that wants to know defines WALK_OBSERVE before
 * it includes them; otherwise the calls cost nothing. */
#ifndef SPR_WALK_OBSERVER_H
#define SPR_WALK_OBSERVER_H

typedef enum {
    WALK_FETCH_NODE, /* `index` is the node's */
    WALK_FETCH_LEAF, /* `index` is the leaf's; its splats are intersected */
    WALK_BLEND,      /* `index` is a slot, and `t` is its hit's */
    WALK_EVICT,      /* likewise, for a hit that a round's k-buffer had no room for */
    WALK_END_ROUND,  /* `index` counts the checkpoints, and `t` is the k-buffer's far end */
    WALK_RESTART,
} walk_event;

#ifdef WALK_OBSERVE
#define WALK_HAS_OBSERVER
#else
#define WALK_OBSERVE(event, instance, index, t) ((void)0)
#endif

#endif
