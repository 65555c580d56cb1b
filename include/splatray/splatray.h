/* splatray: ray tracing of 3D Gaussian splats on CPU vectors and CUDA.
 *
 * Create a device, build geometries on it, place them in a scene, commit, then render or trace.
 * Any number of threads may render and trace a committed scene while nobody edits it.
 *
 * Options come in a `def` struct. Start from its `_default()` function, which records the struct's
 * size, so that a later field breaks no caller. A call that can fail returns a status and fills
 * `error`, which may be NULL. The library never prints, aborts or exits. */
#ifndef SPLATRAY_SPLATRAY_H
#define SPLATRAY_SPLATRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPR_API __attribute__((visibility("default")))

#define SPR_VERSION "0.1.0"

/* The version of the library that is running. SPR_VERSION is that of this header. */
SPR_API const char *spr_version(void);

/* ---- Limits ---- */

enum {
    SPR_MAX_SPLATS = 500 * 1000 * 1000, /* in one set */
    SPR_MAX_INSTANCES = 100 * 1000 * 1000,
    SPR_MAX_SH_DEGREE = 4,
    SPR_MAX_IMAGE_SIDE = 65536,
    SPR_MAX_PIXELS = 1 << 29,
    SPR_MAX_THREADS = 1024,
    SPR_MAX_K = 64,
};

/* ---- Errors ---- */

typedef enum spr_status {
    SPR_OK,
    SPR_BAD_ARGUMENT,
    SPR_BAD_FILE,    /* the content is damaged or foreign */
    SPR_FILE_ERROR,  /* the system could not open, read or write it */
    SPR_UNSUPPORTED, /* valid, but not something this build can do */
    SPR_OVER_LIMIT,
    SPR_NO_MEMORY,
    SPR_NO_DEVICE,
    SPR_DEVICE_ERROR,
    SPR_CANCELLED,
} spr_status;

typedef struct spr_error {
    spr_status status;
    char message[1024]; /* One line that names the argument or file at fault. */
} spr_error;

/* Fills `error`, if there is one, and returns `status`. */
SPR_API spr_status spr_fail(spr_error *error, spr_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Returns from the calling function unless `call` succeeds. */
#define SPR_TRY(call)                                                                              \
    do {                                                                                           \
        const spr_status spr_try_status = (call);                                                  \
        if (spr_try_status != SPR_OK) return spr_try_status;                                       \
    } while (0)

/* ---- Threads and progress ---- */

typedef void (*spr_task_fn)(void *user, size_t index);

/* Runs task(user, 0 .. count - 1) on up to `threads` threads (0: one for each processor), the
 * caller's among them, and returns when all are done. */
SPR_API void spr_parallel_for(int threads, size_t count, spr_task_fn task, void *user);

/* `report` runs on the calling thread, with the share done from 0 to 1. Returning false cancels. */
typedef struct spr_progress {
    bool (*report)(void *user, double done);
    void *user;
} spr_progress;

/* ---- Devices ---- */

typedef struct spr_device spr_device;

typedef enum spr_device_kind {
    SPR_DEVICE_AUTO, /* a GPU if one works, else the CPU */
    SPR_DEVICE_CPU,
    SPR_DEVICE_CUDA,
} spr_device_kind;

/* Host memory for everything that a device owns. Both are called from any thread. */
typedef struct spr_allocator {
    void *(*allocate)(void *user, size_t bytes); /* aligned to 64 bytes, or NULL */
    void (*release)(void *user, void *memory);
    void *user;
} spr_allocator;

typedef struct spr_device_def {
    size_t size;
    spr_device_kind kind;
    int index;       /* which GPU */
    int threads;     /* for building, and for tracing on the CPU; 0: one for each processor */
    const char *isa; /* "avx512", "avx2" or "portable"; NULL: SPLATRAY_ISA, else the best */
    spr_allocator allocator; /* all zero: the system's */
    void *cuda_stream;       /* a cudaStream_t to work on; NULL: the default stream */
} spr_device_def;

static inline spr_device_def spr_device_def_default(void) {
    spr_device_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    return def;
}

typedef struct spr_device_info {
    spr_device_kind kind; /* never SPR_DEVICE_AUTO */
    int index;
    int threads;
    char name[256]; /* the instruction set, or the GPU's model */
} spr_device_info;

SPR_API spr_status spr_device_create(const spr_device_def *def, spr_device **device,
                                     spr_error *error);
/* Geometries and scenes keep their device alive, so handles may be released in any order. */
SPR_API void spr_device_release(spr_device *device);
/* Valid as long as the device. */
SPR_API const spr_device_info *spr_device_get_info(const spr_device *device);

/* Where a call's arrays live. On the CPU device the two are the same. */
typedef enum spr_memory { SPR_HOST_MEMORY, SPR_DEVICE_MEMORY } spr_memory;

SPR_API spr_status spr_device_allocate(spr_device *device, size_t bytes, void **memory,
                                       spr_error *error);
SPR_API void spr_device_free(spr_device *device, void *memory);
/* Copies between host and device memory, in either direction. */
SPR_API spr_status spr_device_copy(spr_device *device, void *to, const void *from, size_t bytes,
                                   spr_error *error);

/* ---- Geometry ---- */

/* Elements of one or more floats each, read in place. */
typedef struct spr_array {
    const float *data;
    size_t stride; /* bytes from one element to the next, a multiple of 4; 0: packed */
} spr_array;

/* How each component of a vertex is stored. A normalised one maps to -1..1 or 0..1, as in glTF. */
typedef enum spr_vertex_format {
    SPR_FLOAT32,
    SPR_FLOAT16,
    SPR_INT8,
    SPR_UINT8,
    SPR_INT16,
    SPR_UINT16,
    SPR_SNORM8,
    SPR_UNORM8,
    SPR_SNORM16,
    SPR_UNORM16,
    SPR_SNORM10, /* x, y and z in one 32-bit word, from its low bits up; the top two are unused */
    SPR_UNORM10,
} spr_vertex_format;

/* Positions, normals or texture coordinates, read in place at any alignment. */
typedef struct spr_vertices {
    const void *data;
    size_t count;
    size_t stride; /* bytes from one to the next; 0: packed */
    spr_vertex_format format;
    int components; /* 2 or 3; with 2, z is 0 */
} spr_vertices;

typedef enum spr_index_format { SPR_NO_INDICES, SPR_INDEX16, SPR_INDEX32 } spr_index_format;

typedef struct spr_box {
    float min[3], max[3]; /* min > max when it holds nothing */
} spr_box;

typedef struct spr_geometry spr_geometry;

typedef enum spr_kernel {
    SPR_KERNEL_GAUSSIAN = 2, /* exp(-q / 2), which nearly every capture is trained with */
    SPR_KERNEL_QUARTIC = 4,  /* exp(-q^2 / 18), for captures trained by 3DGRT */
} spr_kernel;

/* A set of splats, in host memory that is not needed after the call. A splat with a NaN, an
 * infinity or an all-zero rotation keeps its index, is never hit, and counts as invalid. */
typedef struct spr_splats_def {
    size_t size;
    size_t count;
    spr_array centres;   /* x y z */
    spr_array scales;    /* three standard deviations, not their logs; zero is allowed */
    spr_array rotations; /* quaternion w x y z, of any length */
    spr_array opacities; /* 0 to 1, not logits */
    spr_array sh_dc;     /* r g b of the constant harmonic: colour = 0.5 + 0.2820948 dc */
    spr_array sh_rest;   /* (sh_degree + 1)^2 - 1 more coefficients, each r g b */
    int sh_degree;
    spr_kernel kernel;
    bool antialiased; /* trained with the pixel filter's loss of opacity made up for */
    spr_progress progress;
} spr_splats_def;

static inline spr_splats_def spr_splats_def_default(void) {
    spr_splats_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.kernel = SPR_KERNEL_GAUSSIAN;
    return def;
}

/* Bytes in the memory of the device. */
typedef struct spr_bytes {
    size_t accel;   /* trees and their leaves */
    size_t binding; /* what leads from an instance to its geometry */
    size_t total;   /* those, and colours */
} spr_bytes;

typedef struct spr_geometry_info {
    size_t splats; /* invalid ones included */
    size_t invalid_splats;
    int sh_degree;
    spr_box bounds; /* of the valid splats' centres */
    spr_box extent; /* of all that a ray can hit */
    spr_bytes bytes;
} spr_geometry_info;

/* Builds the set's tree, on all the device's threads. */
SPR_API spr_status spr_geometry_create_splats(spr_device *device, const spr_splats_def *def,
                                              spr_geometry **geometry, spr_error *error);
/* A scene keeps the geometries that it uses alive. */
SPR_API void spr_geometry_release(spr_geometry *geometry);
/* Valid as long as the geometry. */
SPR_API const spr_geometry_info *spr_geometry_get_info(const spr_geometry *geometry);

/* ---- Scenes ---- */

typedef struct spr_scene spr_scene;

/* Row-major: a point goes to m[.][0..2] * point + m[.][3]. */
typedef struct spr_transform {
    float m[3][4];
} spr_transform;

static inline spr_transform spr_transform_identity(void) {
    const spr_transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    return identity;
}

typedef struct spr_instance_def {
    size_t size;
    spr_geometry *geometry;
    spr_transform to_world; /* any invertible transform */
    uint32_t mask;          /* seen by rays whose mask shares a bit with it */
    int32_t id;             /* what hits report as their instance; negative: its index */
} spr_instance_def;

static inline spr_instance_def spr_instance_def_default(void) {
    spr_instance_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.to_world = spr_transform_identity();
    def.mask = UINT32_MAX;
    def.id = -1;
    return def;
}

/* Counts include instancing; bytes count a shared geometry once. */
typedef struct spr_scene_info {
    size_t instances;
    size_t splats;
    size_t invalid_splats;
    int sh_degree;  /* the highest */
    spr_box bounds; /* of the valid splats' centres */
    spr_box extent; /* of all that a ray can hit */
    spr_bytes bytes;
} spr_scene_info;

SPR_API spr_status spr_scene_create(spr_device *device, spr_scene **scene, spr_error *error);
SPR_API void spr_scene_release(spr_scene *scene);
/* Instances are numbered from 0 as they are added. `index` may be NULL. */
SPR_API spr_status spr_scene_add(spr_scene *scene, const spr_instance_def *def, uint32_t *index,
                                 spr_error *error);
SPR_API spr_status spr_scene_set_transform(spr_scene *scene, uint32_t index,
                                           const spr_transform *to_world, spr_error *error);
/* Makes the edits visible. A scene with uncommitted edits cannot be rendered or traced. */
SPR_API spr_status spr_scene_commit(spr_scene *scene, spr_error *error);
/* As of the last commit. Valid as long as the scene. */
SPR_API const spr_scene_info *spr_scene_get_info(const spr_scene *scene);
/* Writes up to `capacity` world-space centres, spread evenly over the visible splats of a
 * committed scene, and returns how many. */
SPR_API size_t spr_scene_sample_centres(const spr_scene *scene, float (*centres)[3],
                                        size_t capacity);

/* ---- Cameras ---- */

typedef enum spr_lens { SPR_LENS_PINHOLE } spr_lens;

/* Camera space has x right, y down and z forward. Pixel (i, j) is sampled at (i + 0.5, j + 0.5)
 * from the top left corner. */
typedef struct spr_camera {
    size_t size;
    spr_lens lens;
    int width, height;
    float fx, fy, cx, cy;   /* in pixels */
    spr_transform to_world; /* a rotation, and the eye */
} spr_camera;

static inline spr_camera spr_camera_default(void) {
    spr_camera camera;
    memset(&camera, 0, sizeof camera);
    camera.size = sizeof camera;
    camera.to_world = spr_transform_identity();
    return camera;
}

typedef struct spr_view {
    double eye[3], target[3], up[3];
    double fov; /* vertical, in degrees */
} spr_view;

/* Sets the pose, the size and a centred projection of a camera that came from its default. */
SPR_API spr_status spr_camera_look_at(spr_camera *camera, const spr_view *view, int width,
                                      int height, spr_error *error);

/* Finds a view that shows a committed scene well. `view->up` comes in as the file format's usual
 * up, and is kept if `up_is_known`. `view->fov` is kept. */
SPR_API spr_status spr_scene_find_view(const spr_scene *scene, bool up_is_known, spr_view *view,
                                       spr_error *error);

/* ---- Rendering and tracing ---- */

/* How the walks buffer their work. These change the time taken, never which hits are blended. */
typedef struct spr_walk_def {
    int k;           /* hits that a ray takes in a round, 1 to SPR_MAX_K; 0: the default */
    int evictions;   /* cap on the hits that wait for a later round; 0: all the device allows */
    int checkpoints; /* cap on the nodes that wait for a later round; likewise */
} spr_walk_def;

typedef struct spr_counters {
    uint64_t restarts; /* walks begun again from the root because a buffer was full */
} spr_counters;

typedef enum spr_look {
    SPR_LOOK_RASTER, /* as a rasteriser trained it: order by centre, with the pixel filter */
    SPR_LOOK_RAY,    /* as 3DGRT draws it: each ray's own order, no filter */
} spr_look;

/* Outputs are packed rows of pixels, top row first. Any may be NULL. All but the colour describe
 * the splat at which the pixel becomes half opaque. */
typedef struct spr_render_def {
    size_t size;
    spr_look look;
    uint32_t mask;
    float background[3]; /* added to the colour by what shows through; alpha stays 1 - T */
    spr_memory memory;   /* of the outputs */
    float *rgba;         /* as blended: premultiplied, display-encoded, unclamped */
    float *distance;     /* along the ray; infinity for none */
    float *depth;        /* along the camera's axis; infinity for none */
    float *normal;       /* x y z in world space, facing the eye; zero for none */
    int32_t *instance;   /* -1 for none */
    int32_t *primitive;  /* the index in its set; -1 for none */
    spr_walk_def walk;
    spr_counters *counters; /* in host memory; may be NULL */
    spr_progress progress;
} spr_render_def;

static inline spr_render_def spr_render_def_default(void) {
    spr_render_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.mask = UINT32_MAX;
    return def;
}

/* Returns when the outputs are complete. */
SPR_API spr_status spr_render(const spr_scene *scene, const spr_camera *camera,
                              const spr_render_def *def, spr_error *error);

typedef struct spr_hit {
    float rgb[3]; /* premultiplied, as blended */
    float alpha;
    float t; /* where the ray becomes half opaque, in lengths of its direction; or infinity */
    int32_t instance, primitive; /* of the splat there; -1 for none */
} spr_hit;

/* Rays use the `ray` look. One with no direction, or with a NaN, hits nothing. */
typedef struct spr_trace_def {
    size_t size;
    size_t count;
    spr_memory memory;    /* of the rays and the outputs */
    spr_array origins;    /* x y z */
    spr_array directions; /* x y z, of any length */
    spr_array tmin;       /* optional: 0 */
    spr_array tmax;       /* optional: infinity */
    uint32_t mask;
    spr_hit *hits;  /* in the rays' order */
    float *normals; /* optional: x y z facing the ray; zero for none. Costs four more rays each */
    spr_walk_def walk;
    spr_counters *counters; /* in host memory; may be NULL */
    spr_progress progress;
} spr_trace_def;

static inline spr_trace_def spr_trace_def_default(void) {
    spr_trace_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.mask = UINT32_MAX;
    return def;
}

/* Returns when the outputs are complete. */
SPR_API spr_status spr_trace(const spr_scene *scene, const spr_trace_def *def, spr_error *error);

#ifdef __cplusplus
}
#endif

#endif
