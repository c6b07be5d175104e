LEMMAS = []
