/* Where a GeoTIFF lies. A grid holds its CRS as text: "EPSG:n", "EPSG:n+vertical", or for one with
 * no code a PROJ string. PROJ strings lose datums, so ours ends with the file's own keys, in a
 * parameter that PROJ passes over: +geokeys=ID:TYPE:VALUE,... */
#include "formats/geotiff/handle.h"

#include <geotiff/geo_normalize.h>
#include <geotiff/geovalues.h>
#include <math.h>
#include <proj.h>
#include <stdlib.h>
#include <string.h>

#define KEYS_MARK "+geokeys="
#define WGS84_RADIUS_M 6378137.0
#define WGS84_FLATTENING (1 / 298.257223563)

enum { MAX_KEY_NUMBERS = 16, MAX_KEY_TEXT = 4096, WEB_MERCATOR = 3857 };

static void ignore_error(GTIF *keys, int level, const char *format, ...) {
    (void)keys, (void)level, (void)format;
}

static int short_key(GTIF *keys, geokey_t id) {
    unsigned short value = 0;
    return GTIFKeyGetSHORT(keys, id, &value, 0, 1) == 1 ? value : 0;
}

static bool is_code(int value) {
    return value > 0 && value < KvUserDefined;
}

/* What PROJ's database says of a CRS. `code` is 0 if it has none there. */
typedef struct {
    int code, vertical;
    bool is_geographic;
    double unit_m; /* of its first axis */
} Registered;

static int code_of(const PJ *crs) {
    const char *authority = crs ? proj_get_id_auth_name(crs, 0) : NULL;
    int64_t code;
    return authority && strcmp(authority, "EPSG") == 0 &&
                   parse_integer(proj_get_id_code(crs, 0), &code) && code < KvUserDefined
               ? (int)code
               : 0;
}

static Registered look_up(const char *text) {
    PJ_CONTEXT *context = proj_context_create();
    proj_log_level(context, PJ_LOG_NONE);
    PJ *whole = proj_create(context, text);
    const bool is_compound = whole && proj_get_type(whole) == PJ_TYPE_COMPOUND_CRS;
    PJ *flat = is_compound ? proj_crs_get_sub_crs(context, whole, 0) : NULL;
    PJ *vertical = is_compound ? proj_crs_get_sub_crs(context, whole, 1) : NULL;
    const PJ *crs = is_compound ? flat : whole;
    Registered found = {code_of(crs), code_of(vertical), .unit_m = NAN};
    PJ *axes = found.code ? proj_crs_get_coordinate_system(context, crs) : NULL;
    if (axes) {
        found.is_geographic = proj_cs_get_type(context, axes) == PJ_CS_TYPE_ELLIPSOIDAL;
        proj_cs_get_axis_info(context, axes, 0, NULL, NULL, NULL, &found.unit_m, NULL, NULL, NULL);
    }
    proj_destroy(axes);
    proj_destroy(vertical);
    proj_destroy(flat);
    proj_destroy(whole);
    proj_context_destroy(context);
    return found;
}

static Registered look_up_code(int code) {
    char text[32];
    snprintf(text, sizeof text, "EPSG:%d", code);
    return look_up(text);
}

static void add_key(Text *text, GTIF *keys, geokey_t id) {
    tagtype_t type;
    const int count = GTIFKeyInfo(keys, id, NULL, &type);
    double numbers[MAX_KEY_NUMBERS];
    char letters[MAX_KEY_TEXT];
    if (count == 1 && type == TYPE_SHORT) {
        text_add(text, "%d:s:%d,", id, short_key(keys, id));
    } else if (count > 0 && count <= MAX_KEY_NUMBERS && type == TYPE_DOUBLE) {
        GTIFKeyGetDOUBLE(keys, id, numbers, 0, count);
        text_add(text, "%d:d", id);
        for (int i = 0; i < count; i++)
            text_add(text, ":%s", digits_of_double(numbers[i]).text);
        text_add(text, ",");
    } else if (count > 0 && type == TYPE_ASCII &&
               GTIFKeyGetASCII(keys, id, letters, sizeof letters)) {
        text_add(text, "%d:a:", id);
        for (const char *at = letters; *at; at++)
            text_add(text, strchr(LAYER_NAME_LETTERS, *at) ? "%c" : "%%%02X", (unsigned char)*at);
        text_add(text, ",");
    }
}

static void describe_crs(Text *text, GTIF *keys, GTIFDefn *definition, bool keep_vertical) {
    const bool is_geographic = definition->Model == ModelTypeGeographic;
    const int code = short_key(keys, is_geographic ? GeographicTypeGeoKey : ProjectedCSTypeGeoKey);
    const int vertical = keep_vertical ? short_key(keys, VerticalCSTypeGeoKey) : 0;
    const bool other_unit = !is_geographic && is_code(code) &&
                            fabs(look_up_code(code).unit_m - definition->UOMLengthInMeters) > 1e-9;
    if (is_code(code) && !other_unit) {
        text_add(text, is_code(vertical) ? "EPSG:%d+%d" : "EPSG:%d", code, vertical);
        return;
    }
    char *proj = GTIFGetProj4Defn(definition);
    text_add(text, "%s" KEYS_MARK, proj ? proj : "");
    GTIFFreeMemory(proj);
    const int last = keep_vertical ? VerticalUnitsGeoKey : VerticalCSTypeGeoKey - 1;
    for (int id = GTModelTypeGeoKey; id <= last; id++)
        if (id != GTRasterTypeGeoKey)
            add_key(text, keys, (geokey_t)id);
}

static double vertical_unit_m(GTIF *keys) {
    double unit_m = NAN;
    if (is_code(short_key(keys, VerticalUnitsGeoKey)))
        GTIFGetUOMLengthInfo(short_key(keys, VerticalUnitsGeoKey), NULL, &unit_m);
    else if (is_code(short_key(keys, VerticalCSTypeGeoKey)))
        unit_m = look_up_code(short_key(keys, VerticalCSTypeGeoKey)).unit_m;
    return unit_m;
}

static Status read_crs(GTIF *keys, Pool *pool, GeotiffHeader *header) {
    GTIFDefn definition;
    if (!GTIFGetDefn(keys, &definition))
        return OK;
    if (!short_key(keys, GTModelTypeGeoKey))
        definition.Model = short_key(keys, ProjectedCSTypeGeoKey)  ? ModelTypeProjected
                           : short_key(keys, GeographicTypeGeoKey) ? ModelTypeGeographic
                                                                   : KvUserDefined;
    header->value_unit_m = vertical_unit_m(keys);
    header->unit_m = definition.UOMLengthInMeters;
    header->names_unit = short_key(keys, ProjLinearUnitsGeoKey);
    header->is_web_mercator = definition.PCS == WEB_MERCATOR;
    if (definition.Model == ModelTypeGeographic) {
        const bool has_shape = definition.SemiMajor > 0 && definition.SemiMinor > 0;
        header->unit_m = NAN;
        header->unit_deg = definition.UOMAngleInDegrees;
        header->radius_m = has_shape ? definition.SemiMajor : WGS84_RADIUS_M;
        header->flattening =
            has_shape ? 1 - definition.SemiMinor / definition.SemiMajor : WGS84_FLATTENING;
    } else if (definition.Model != ModelTypeProjected && !short_key(keys, PCSCitationGeoKey)) {
        return OK;
    }
    Text text = {0};
    /* Heights become metres, so a vertical CRS in feet would be wrong. */
    describe_crs(&text, keys, &definition, !(fabs(header->value_unit_m - 1) > 0));
    header->frame.crs = pool_text(pool, text_string(&text), (size_t)text.count);
    const Status status = list_status(&text);
    list_free(&text);
    return status.failed ? status : pool_status(pool);
}

static bool read_transform(TIFF *tiff, double t[6]) {
    uint16_t scales = 0, ties = 0, entries = 0;
    const double *scale, *tie, *matrix;
    if (TIFFGetField(tiff, TIFFTAG_GEOPIXELSCALE, &scales, &scale) && scales >= 2) {
        const bool is_tied = TIFFGetField(tiff, TIFFTAG_GEOTIEPOINTS, &ties, &tie) && ties >= 6;
        const double dx = scale[0], dy = -fabs(scale[1]); /* as GDAL takes it */
        const double west = is_tied ? tie[3] - tie[0] * dx : 0;
        memcpy(t, (double[]){west, dx, 0, is_tied ? tie[4] - tie[1] * dy : 0, 0, dy},
               6 * sizeof *t);
        return true;
    }
    if (!TIFFGetField(tiff, TIFFTAG_GEOTRANSMATRIX, &entries, &matrix) || entries < 16)
        return false;
    memcpy(t, (double[]){matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]},
           6 * sizeof *t);
    return true;
}

Status place_read(TIFF *tiff, Pool *pool, GeotiffHeader *header) {
    double *t = header->frame.geotransform;
    header->frame.georeferenced = read_transform(tiff, t);
    GTIF *keys = GTIFNewEx(tiff, ignore_error, NULL);
    if (!keys)
        return FAIL("a damaged GeoTIFF: its coordinate system cannot be read");
    if (short_key(keys, GTRasterTypeGeoKey) == RasterPixelIsPoint) {
        t[0] -= (t[1] + t[2]) / 2;
        t[3] -= (t[4] + t[5]) / 2;
    }
    proj_log_level(GTIFGetPROJContext(keys, true, NULL), PJ_LOG_NONE);
    const Status status = read_crs(keys, pool, header);
    GTIFFree(keys);
    const double area = t[1] * t[5] - t[2] * t[4];
    if (header->frame.georeferenced && (area == 0 || !isfinite(area + t[0] + t[3])))
        return FAIL("a damaged GeoTIFF: its cells have no size or no position");
    return status;
}

static void set_key(GTIF *keys, char *entry) {
    const geokey_t id = (geokey_t)strtol(next_field(&entry, ':'), NULL, 10);
    const char type = *next_field(&entry, ':');
    double numbers[MAX_KEY_NUMBERS] = {0};
    int count = 0;
    while (type != 'a' && *entry && count < MAX_KEY_NUMBERS)
        parse_real(next_field(&entry, ':'), &numbers[count++]);
    char *to = entry;
    for (const char *from = entry; type == 'a' && *from; from++) {
        const bool is_escape = *from == '%' && from[1] && from[2];
        *to++ = (char)(is_escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += is_escape ? 2 : 0;
    }
    *to = 0;
    if (type == 'a' && *entry)
        GTIFKeySet(keys, id, TYPE_ASCII, 0, entry);
    else if (type == 's' && numbers[0] >= 0 && numbers[0] <= UINT16_MAX)
        GTIFKeySet(keys, id, TYPE_SHORT, 1, (int)numbers[0]);
    else if (type == 'd' && count == 1)
        GTIFKeySet(keys, id, TYPE_DOUBLE, 1, numbers[0]);
    else if (type == 'd' && count > 1)
        GTIFKeySet(keys, id, TYPE_DOUBLE, count, numbers);
}

Status geotiff_check_crs(const char *crs) {
    if (!crs || strstr(crs, KEYS_MARK) || look_up(crs).code)
        return OK;
    return FAIL("the coordinate system \"%.80s\" has no EPSG code, so the file is left without "
                "one; gdal_edit.py -a_srs adds it",
                crs);
}

static void write_crs(GTIF *keys, const char *crs) {
    const char *own = crs ? strstr(crs, KEYS_MARK) : NULL;
    if (own) {
        char *copy = strdup(own + strlen(KEYS_MARK));
        for (char *rest = copy; rest && *rest;)
            set_key(keys, next_field(&rest, ','));
        free(copy);
        return;
    }
    const Registered found = crs ? look_up(crs) : (Registered){0};
    if (!found.code) {
        GTIFKeySet(keys, GTCitationGeoKey, TYPE_ASCII, 0, "world metres");
        GTIFKeySet(keys, ProjLinearUnitsGeoKey, TYPE_SHORT, 1, Linear_Meter);
        return;
    }
    GTIFKeySet(keys, GTModelTypeGeoKey, TYPE_SHORT, 1,
               found.is_geographic ? ModelTypeGeographic : ModelTypeProjected);
    GTIFKeySet(keys, found.is_geographic ? GeographicTypeGeoKey : ProjectedCSTypeGeoKey, TYPE_SHORT,
               1, found.code);
    if (found.vertical) {
        GTIFSetVersionNumbers(keys, 1, 1, 1); /* GDAL passes over a vertical CRS in version 1.0 */
        GTIFKeySet(keys, VerticalCSTypeGeoKey, TYPE_SHORT, 1, found.vertical);
    }
}

void place_write(TIFF *tiff, const Frame *frame) {
    double t[6];
    frame_geotransform(frame, t);
    if (t[2] == 0 && t[4] == 0 && t[5] < 0) {
        TIFFSetField(tiff, TIFFTAG_GEOPIXELSCALE, 3, (double[]){t[1], -t[5], 0});
        TIFFSetField(tiff, TIFFTAG_GEOTIEPOINTS, 6, (double[]){0, 0, 0, t[0], t[3], 0});
    } else {
        TIFFSetField(tiff, TIFFTAG_GEOTRANSMATRIX, 16,
                     (double[16]){t[1], t[2], 0, t[0], t[4], t[5], 0, t[3], [15] = 1});
    }
    GTIF *keys = GTIFNewEx(tiff, ignore_error, NULL);
    if (!keys)
        return;
    GTIFKeySet(keys, GTRasterTypeGeoKey, TYPE_SHORT, 1, RasterPixelIsArea);
    write_crs(keys, frame->crs);
    GTIFWriteKeys(keys);
    GTIFFree(keys);
}
