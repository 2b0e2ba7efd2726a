// Keeps the graphics card's copy of the detail tiles.
import { modulo } from "./bilinear.js";
import { SLOTS } from "./detail-sheet.js";

export class DetailTextures {
    /** @type {WeakSet<import("./detail-sheet.js").Tile>} */
    #uploaded = new WeakSet();
    #side = 1;
    #shape = "";

    /** @param {import("./gpu.js").Gpu} gpu */
    constructor(gpu) {
        this.gpu = gpu;
        this.#makeRoom();
        gpu.load("detailShares", "lines");
    }

    #makeRoom() {
        this.gpu.loadTorus("detail", "soundings", this.#side);
        this.gpu.loadTorus("detailCover", "colors", this.#side);
    }

    /** Gives whether tiles are still fading. @param {import("./detail-sheet.js").DetailSheet} sheet */
    follow(sheet) {
        if (!sheet.tiles.size) return false;
        const { gpu } = this, { side } = sheet, isFading = sheet.fade(performance.now());
        if (this.#side !== (this.#side = SLOTS * side)) this.#makeRoom();
        for (const tile of sheet.tiles.values()) {
            if (this.#uploaded.has(tile)) continue;
            const slot = { x: modulo(tile.column, SLOTS) * side, y: modulo(tile.row, SLOTS) * side, width: side, height: side };
            gpu.patch("detail", [{ ...slot, pixels: tile.metres }]);
            gpu.patch("detailCover", [{ ...slot, pixels: tile.cover }]);
            this.#uploaded.add(tile);
        }
        if (this.#shape !== (this.#shape = JSON.stringify(sheet.origin)) || isFading) {
            const { shares } = sheet;
            gpu.load("detailShares", "lines", shares, shares.cover);
        }
        return isFading;
    }
}
