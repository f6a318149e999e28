"""Two restaurants, a cart from the first, and a past order from the second."""

ROUTES = [
    "/",
    "/store/oven",
    "/restaurant/wok",
    "/store/missing",
    "/search",
    "/search?q=pie",
    "/checkout",
    "/orders",
    "/orders/past",
    "/orders/live",
    "/favorites",
    "/account",
]

SIZE = {
    "id": "size",
    "name": "Size",
    "required": True,
    "options": [
        {"id": "small", "name": "Small", "isDefault": True},
        {"id": "large", "name": "Large", "priceModifier": 3},
    ],
}
EXTRAS = {
    "id": "extras",
    "name": "Extras",
    "maxSelections": 2,
    "options": [{"id": "egg", "name": "Egg", "priceModifier": 1.5}],
}
LARGE = {
    "groupId": "size",
    "groupName": "Size",
    "optionId": "large",
    "optionName": "Large",
    "priceModifier": 3,
}

SEED = {
    "user": {
        "addresses": [
            {"id": "home", "label": "Home", "street": "1 Elm St"},
            {"id": "work", "label": "Work", "street": "9 Mill Rd"},
        ],
        "paymentMethods": [
            {"id": "card", "label": "Blue card"},
            {"id": "spare", "label": "Red card"},
        ],
        "favoriteRestaurantIds": ["wok"],
    },
    "categories": [{"id": "c1", "name": "Pizza"}],
    "restaurants": [
        {
            "id": "oven",
            "name": "Oven",
            "cuisineType": ["Pizza"],
            "priceRange": "$$",
            "rating": 4.1,
            "deliveryFee": 2,
        },
        {
            "id": "wok",
            "name": "Wok",
            "priceRange": "$",
            "rating": 4.8,
            "supportsPickup": False,
            "imageUrl": "https://photos.example/wok.jpg",
        },
    ],
    "menuItems": [
        {
            "id": "pie",
            "restaurantId": "oven",
            "name": "Pie",
            "price": 10,
            "customizationGroups": [SIZE, EXTRAS],
        },
        {"id": "soda", "restaurantId": "oven", "name": "Soda", "price": 4, "category": "Drinks"},
        {
            "id": "tofu",
            "restaurantId": "wok",
            "name": "Tofu",
            "price": 9,
            "dietaryTags": ["Gluten-Free"],
        },
    ],
    "cart": {
        "items": [
            {"id": "l1", "menuItemId": "pie", "quantity": 2, "selectedOptions": [LARGE]},
            {"id": "l2", "menuItemId": "soda"},
        ]
    },
    "orders": [
        {
            "id": "live",
            "restaurantId": "oven",
            "status": "preparing",
            "items": [{"menuItemId": "soda"}],
        },
        {
            "id": "past",
            "restaurantId": "wok",
            "items": [{"menuItemId": "tofu", "quantity": 2, "unitPrice": 8}],
        },
    ],
    "promotions": [
        {
            "id": "p1",
            "code": "TENTH",
            "discountPercent": 10,
            "minOrder": 20,
            "expiresAt": "2020-01-01",
        },
        {"id": "p2", "code": "WOK2", "discountAmount": 2, "restaurantId": "wok"},
    ],
    "reviews": [{"restaurantId": "oven", "comment": "<i>Hot</i>"}],
    "ui": {"recentSearches": ["a", "b", "c", "d", "e"]},
}


def with_cart(**cart):
    return {**SEED, "cart": {**SEED["cart"], **cart}}
