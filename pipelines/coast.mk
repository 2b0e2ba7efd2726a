# Shores and the sea floor, over the whole world at once.
$(call pass,coast,coast,jitter erodibility depth seabed floor lake course discharge land height,sediment exposure distributary land height,--made-only $(kept_mud))
