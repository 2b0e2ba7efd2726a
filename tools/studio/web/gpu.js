// Programs and named textures on a WebGL2 context.

/** @typedef {"pixels" | "colors" | "metres" | "soundings" | "pairs" | "lines"} Kind
 * Soundings are pairs of metres. Only pixels are not blended when enlarged, and only lines are when shrunk. */
/** @typedef {Record<string, number | number[]>} Uniforms */

export class Gpu {
    /** @type {Map<string, {unit: number, format: number, type: number, isTorus?: boolean}>} */
    textures = new Map();
    /** @type {Map<string, {program: WebGLProgram, uniforms: {name: string, type: number, at: WebGLUniformLocation | null}[]}>} */
    programs = new Map();
    wraps = false;
    #mesh = { side: 0, buffer: /** @type {WebGLBuffer | null} */ (null) };

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        const gl = canvas.getContext("webgl2", { alpha: false, antialias: false });
        if (!gl) throw new Error("The studio needs WebGL2, which this browser lacks or has switched off.");
        this.gl = gl;
        this.floats = gl.getExtension("OES_texture_float_linear") ? gl.R32F : gl.R16F;
        gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    }

    /** @param {ArrayBufferView} data @param {number} type */
    #as(data, type) {
        const buffer = /** @type {ArrayBuffer} */ (data.buffer);
        return type === this.gl.FLOAT ? new Float32Array(buffer, data.byteOffset, data.byteLength / 4) : new Uint8Array(buffer, data.byteOffset, data.byteLength);
    }

    /** Replaces a texture; with no data, by one clear pixel, and with null, by clear ones of that size.
     * @param {string} name @param {Kind} kind @param {{width: number, height: number}} [size] @param {ArrayBufferView | ImageBitmap | null} [data] */
    load(name, kind, size, data) {
        const { gl } = this, { width, height } = data !== undefined && size ? size : { width: 1, height: 1 }, most = gl.getParameter(gl.MAX_TEXTURE_SIZE);
        if (Math.max(width, height) > most) throw new Error(`The ${name} is ${width} × ${height} pixels, and this graphics card takes ${most} a side.`);
        const [stored, format, type] = kind === "metres" ? [this.floats, gl.RED, gl.FLOAT]
            : kind === "soundings" ? [this.floats === gl.R32F ? gl.RG32F : gl.RG16F, gl.RG, gl.FLOAT]
            : kind === "pairs" ? [gl.RG8, gl.RG, gl.UNSIGNED_BYTE]
            : kind === "lines" ? [gl.R8, gl.RED, gl.UNSIGNED_BYTE] : [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE];
        const unit = this.textures.get(name)?.unit ?? this.textures.size;
        gl.activeTexture(gl.TEXTURE0 + unit);
        if (!this.textures.has(name)) gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
        this.textures.set(name, { unit, format, type });
        if (data instanceof ImageBitmap) gl.texImage2D(gl.TEXTURE_2D, 0, stored, format, type, data);
        else gl.texImage2D(gl.TEXTURE_2D, 0, stored, width, height, 0, format, type, data ? this.#as(data, type) : null);
        for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, filter, kind === "pixels" ? gl.NEAREST : gl.LINEAR);
        if (kind === "lines") {
            gl.generateMipmap(gl.TEXTURE_2D);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
        }
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, this.wraps ? gl.REPEAT : gl.CLAMP_TO_EDGE);
        gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    }

    /** Replaces a texture by a clear square that repeats both ways. @param {string} name @param {Kind} kind @param {number} side */
    loadTorus(name, kind, side) {
        const { gl } = this;
        this.load(name, kind, { width: side, height: side }, null);
        for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.REPEAT);
        Object.assign(this.textures.get(name) ?? {}, { isTorus: true });
    }

    /** @param {boolean} wraps */
    setWraps(wraps) {
        const { gl } = this;
        for (const { unit, isTorus } of wraps === this.wraps ? [] : this.textures.values()) {
            gl.activeTexture(gl.TEXTURE0 + unit);
            gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wraps || isTorus ? gl.REPEAT : gl.CLAMP_TO_EDGE);
        }
        this.wraps = wraps;
    }

    /** Uploads just these rectangles. @param {string} name @param {(import("./raster.js").Box & {pixels: ArrayBufferView})[]} patches */
    patch(name, patches) {
        const { gl } = this, texture = this.textures.get(name);
        if (!texture) return;
        gl.activeTexture(gl.TEXTURE0 + texture.unit);
        for (const { x, y, width, height, pixels } of patches) {
            gl.texSubImage2D(gl.TEXTURE_2D, 0, x, y, width, height, texture.format, texture.type, this.#as(pixels, texture.type));
        }
    }

    /** @param {string} vertex @param {string} fragment */
    #compile(vertex, fragment) {
        const { gl } = this, program = gl.createProgram();
        const shaders = [vertex, fragment].map((source, i) => {
            const shader = /** @type {WebGLShader} */ (gl.createShader(i ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
            gl.shaderSource(shader, source);
            gl.compileShader(shader);
            gl.attachShader(program, shader);
            return shader;
        });
        gl.linkProgram(program);
        if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost()) {
            throw new Error(shaders.map((shader) => gl.getShaderInfoLog(shader)).join("") + gl.getProgramInfoLog(program));
        }
        const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, i) => {
            const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, i));
            return { name: name.replace("[0]", ""), type, at: gl.getUniformLocation(program, name) };
        });
        return { program, uniforms };
    }

    /** Makes a program current. Its samplers are the textures of the same names.
     * @param {string} vertex @param {string} fragment @param {Uniforms} values */
    use(vertex, fragment, values) {
        const { gl } = this, compiled = this.programs.get(fragment) ?? this.#compile(vertex, fragment);
        this.programs.set(fragment, compiled);
        gl.useProgram(compiled.program);
        for (const { name, type, at } of compiled.uniforms) {
            const numbers = [values[name] ?? 0].flat();
            if (type === gl.SAMPLER_2D) gl.uniform1i(at, this.textures.get(name)?.unit ?? 0);
            else if (type === gl.FLOAT) gl.uniform1fv(at, numbers);
            else if (type === gl.FLOAT_VEC2) gl.uniform2fv(at, numbers);
            else if (type === gl.FLOAT_VEC3) gl.uniform3fv(at, numbers);
            else gl.uniform4fv(at, numbers);
        }
    }

    /** Draws a square mesh whose vertices know only their numbers. @param {number} side */
    drawMesh(side) {
        const { gl } = this, count = (side - 1) * (2 * side + 1);
        if (side !== this.#mesh.side) {
            const strips = new Uint32Array(count).map((_, i) => {
                const row = Math.floor(i / (2 * side + 1)), step = i % (2 * side + 1);
                return step === 2 * side ? 0xffffffff : (row + (step & 1)) * side + (step >> 1);
            });
            this.#mesh = { side, buffer: this.#mesh.buffer ?? gl.createBuffer() };
            gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.#mesh.buffer);
            gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, strips, gl.STATIC_DRAW);
        }
        gl.enable(gl.DEPTH_TEST);
        gl.clear(gl.DEPTH_BUFFER_BIT);
        gl.drawElements(gl.TRIANGLE_STRIP, count, gl.UNSIGNED_INT, 0);
        gl.disable(gl.DEPTH_TEST);
    }
}
